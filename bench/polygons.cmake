add_chipmunk()
