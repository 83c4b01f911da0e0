"""The parts that every view and dialog is made of."""
