"""What a phone may send."""

# Every field of every message, each with a value that is right.
FIELDS = {"id": 1, "revision": 1, "player": 2, "by": 3, "count": 2, "face": "3", "name": " Bo\u202e ", "on": True}
FIELDS |= {
    "rules": "perudo",
    "options": ["calza"],
    "dice": "pips",
    "sighting": 0,
    "die": 1,
    "mark": "*",
    "x": 1.5,
    "y": 2,
}
FIELDS |= {"language": "de", "outline": [[0, 0], [1, 0], [1, 0.5]]}
FIELDS |= {"by_phone": True, "last": 20, "has_stars": True, "is_curved": False, "is_ring": True}
FIELDS |= {"marks": [{"x": x, "y": y, "field": None} for x, y in ((9, 9), (400, 9), (400, 300))]}
FIELDS |= {"at": [0.5, 0.25], "is_taken": True, "exact": True, "were_bid": True, "index": 1}
FIELDS |= {"password": "let-me-in"}
FIELDS |= {"round": 1, "bidder": 2, "bid": 2, "challenger": 3, "misread": [[0, "3"]]}
