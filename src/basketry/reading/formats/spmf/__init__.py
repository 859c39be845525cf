"""The text files of SPMF, a Java library whose data sets are widely used."""
