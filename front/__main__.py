"""`python -m gymport`, which is the `gymport` command."""

import os
import sys

if __name__ == "__main__":
    # Python has put the working directory first, where a project's modules would shadow ours.
    if sys.path[0] == os.getcwd():
        del sys.path[0]
    from gymport.cli.main import main

    main()
