"""The list of many matches with their verdicts: a folder of logs, or one file that holds several."""
