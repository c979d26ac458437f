use "../use-cycle.pat"
