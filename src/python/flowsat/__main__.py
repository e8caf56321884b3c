"""`python -m flowsat` runs the program, for where it is not on the path."""

import subprocess
import sys

from ._options import program

sys.exit(subprocess.call([program(), *sys.argv[1:]]))
