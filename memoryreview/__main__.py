from memoryreview.cli.main import main

main()
