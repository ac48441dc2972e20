"""Loading the columns in use, choosing rows and lining them up."""
