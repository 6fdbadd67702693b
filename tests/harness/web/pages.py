"""Helpers for the tests of the pages."""

import re

import chess
import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect
expect.set_options(timeout=30_000)

PHONE = {"width": 320, "height": 640}


def square(page, name):
    return page.locator(f"[data-square={name}]")


def shown_board(page):
    board = chess.BaseBoard.empty()
    pieces = page.locator(".square > [data-piece]")
    for name, piece in pieces.evaluate_all("all => all.map(e => [e.parentNode.dataset.square, e.dataset.piece])"):
        board.set_piece_at(chess.parse_square(name), chess.Piece.from_symbol(piece))
    return board.board_fen()


def move(page, uci, how="click"):
    expect(square(page, uci[:2])).to_have_class(re.compile("movable"))
    if how == "drag":
        square(page, uci[:2]).drag_to(square(page, uci[2:]))
    else:
        for name in (uci[:2], uci[2:]):
            getattr(square(page, name), how)()


def new_game(page, fen):
    page.get_by_label("Start from a FEN").fill(fen)
    page.click("#new")


def fits_a_phone(page):
    page.set_viewport_size(PHONE)
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def swipe(page, locator, down):
    """A finger that falls on the element's middle, and moves so many pixels."""
    locator.scroll_into_view_if_needed()
    box, session = locator.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, share in (("touchStart", 0), ("touchMove", 0.3), ("touchMove", 0.6), ("touchMove", 1)):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y + share * down}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
