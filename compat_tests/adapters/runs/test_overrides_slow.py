from compat_tests.support import ROOT, run_gymport

CHILDREN = """
import multiprocessing, subprocess, sys
import config
OWN = 1

def report(_=None):
    return OWN, config.SHARED

if __name__ == "__main__":
    print(report(), flush=True)
    if not sys.argv[1:]:
        for method in multiprocessing.get_all_start_methods():
            with multiprocessing.get_context(method).Pool(1) as pool:
                print(*pool.map(report, [0]), flush=True)
        subprocess.run([sys.executable, "-u", __file__, "again"], check=True)
        subprocess.run([sys.executable, "-c", "import old; print(old.report())"], check=True)
"""


def test_settings_reach_every_kind_of_child_and_no_later_run(tmp_path):
    (tmp_path / "old.py").write_text(CHILDREN)
    (tmp_path / "config.py").write_text("\nSHARED = 'a'")
    done = run_gymport("run", "--set", "OWN=2", "--set", "SHARED=b", "old.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.splitlines()) >= 4 and set(done.stdout.splitlines()) == {"(2, 'b')"}
    assert done.stderr.count("config.py, line 2: SHARED = 'b' (was 'a')") == 1
    assert run_gymport("run", "old.py", "once", cwd=tmp_path).stdout == "(1, 'a')\n"


def test_a_launcher_is_shortened_and_a_misspelt_argument_is_refused(tmp_path):
    launcher = ROOT / "examples/rllab/trpo_puck.py"
    short = "run", "--set", "n_itr=2", "--set", "batch_size=100"
    done = run_gymport(*short, "--set", "TRPO.gae_lamda=0.9", launcher, cwd=tmp_path)
    assert done.returncode == 2 and "Did you mean 'gae_lambda'?" in done.stderr
    done = run_gymport(*short, "--set", "TRPO.gae_lambda=0.9", launcher, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert len((tmp_path / "out/trpo_puck/progress.csv").read_text().splitlines()) == 3


def test_no_seed_runs_without_its_settings_after_an_edit(tmp_path):
    script = tmp_path / "old.py"
    script.write_text(f"N = 1\nprint('# Edited', file=open({str(script)!r}, 'a'))\n")
    done = run_gymport("run", "--set", "N=2", "--seeds", "0-1", "old.py", cwd=tmp_path)
    assert done.returncode == 1 and "seed-1: " in done.stderr and "has changed" in done.stderr
