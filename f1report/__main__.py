"""python -m f1report"""

from f1report.cli import main

main()
