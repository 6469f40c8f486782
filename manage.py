#!/usr/bin/env python
from memoryreview.cli.main import main

if __name__ == "__main__":
    main()
