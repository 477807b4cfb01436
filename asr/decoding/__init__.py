"""`decode`: from analysed stretches to a written transcript."""
