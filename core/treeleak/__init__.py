"""Does my test set leak, does that matter, and is my gain real?"""

__version__ = "0.1.0"
