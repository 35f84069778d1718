#!/usr/bin/env python
# Saved as on Windows: with a byte order mark and carriage returns.
import sys

sys.stdout.write(sys.stdin.read().upper())
