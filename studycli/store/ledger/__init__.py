"""`studycli.lock`, which carries the ids and change times of exported notes to other machines. See docs/reference/identity.md."""
