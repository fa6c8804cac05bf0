site_name: gymport
site_description: Run reinforcement-learning code written for one framework under another
use_directory_urls: false # So that the site also works from a folder.
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_root_heading: true
            show_source: false
            show_bases: false
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            filters: ["!^_"]
nav:
  - index.md
  - Tutorials:
      - Port an old experiment: tutorial-porting.md
      - Plug an env into a retro pipeline: tutorial-retro.md
      - Study the platoon game: tutorial-platoon.md
  - Porting:
      - run.md
      - sweeps.md
      - changes.md
      - doctor.md
      - packages.md
      - notebooks.md
      - verify.md
      - compare.md
      - replay.md
      - check.md
  - Old libraries:
      - rllab.md
      - rllab-experiments.md
      - hosting.md
      - theano.md
      - tensorflow.md
      - pytorch.md
      - python2.md
      - gym.md
      - simulators.md
      - retro.md
      - multi-agent.md
  - Envs:
      - envs.md
      - platoon.md
      - platoon-defense.md
      - grid.md
      - cloud.md
  - The platoon game:
      - game.md
      - own-games.md
      - duels.md
      - solver.md
      - responses.md
  - Training:
      - training.md
      - ppo.md
      - ray.md
  - Look-up:
      - commands.md
      - reference.md
      - support.md
      - measurements.md
      - architecture.md
