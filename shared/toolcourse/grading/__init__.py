"""`toolcourse grade`: finds the answers in students' notebooks and runs the checks on them."""
