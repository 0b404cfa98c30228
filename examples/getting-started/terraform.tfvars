table  = "customers"
column = "id"
