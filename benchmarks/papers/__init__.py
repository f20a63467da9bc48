"""The results of the two papers that wordmote implements, measured again."""
