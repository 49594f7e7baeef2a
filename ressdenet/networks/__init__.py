"""The ConvCNP that repairs, and every classifier."""
