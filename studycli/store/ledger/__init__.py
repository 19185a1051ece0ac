"""`studycli.lock`, which carries exported notes' ids to other machines. See docs/reference/identity.md."""
