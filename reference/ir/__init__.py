"""The IR, which is immutable, typed and hashable, with the opcode table and the ways to edit it."""
