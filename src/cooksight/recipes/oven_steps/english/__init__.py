"""The English phrase tables of the oven-step reader. They hold no logic.

Patterns match lowercase text with numbers in digits. After tokenization, `TIME` stands for a duration and `DEGREES`
for a temperature.
"""
