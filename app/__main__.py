"""`python -m mgnet_ctr_app`, which is also how `accelerate launch -m` starts a command."""

import sys

from mgnet_ctr_app.main import main

sys.exit(main())
