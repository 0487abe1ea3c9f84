"""The shop's data. A real shop would keep it in a database."""

BOOKS = {
    "9780141439518": {"title": "Pride and Prejudice", "author": "Jane Austen", "copies": 4},
    "9780141439471": {"title": "Frankenstein", "author": "Mary Shelley", "copies": 0},
}
ORDERS = {"A-1001": {"isbn": "9780141439518", "status": "packed", "pence": 799}}


def matching(words: str) -> list[dict]:
    wanted = words.lower().split()
    return [
        {"isbn": isbn, **book}
        for isbn, book in BOOKS.items()
        if all(word in f"{book['title']} {book['author']}".lower() for word in wanted)
    ]
