from aligner.cli.main import program

program()
