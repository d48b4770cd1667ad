"""Correct a run's links in the browser: each decision is saved at once, beside the texts."""

import argparse
import sys
from contextlib import suppress

from aligner.cli.options import add_settings, introduce, settings_of
from aligner.settings.sections import Runtime


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(parser, "CORPUS --out DIR", 'edition --out aligned --author "Your Name" --open')
    parser.add_argument("corpus", metavar="CORPUS", help="the corpus of `aligner run`")
    parser.add_argument("--out", metavar="DIR", required=True, help="the --out of that run")
    parser.add_argument("--author", metavar="NAME", help="your name (default: your login name)")
    parser.add_argument(
        "--port",
        metavar="N",
        type=int,
        help="the port on 127.0.0.1; 0 takes a free one (default: 8417)",
    )
    parser.add_argument("--open", action="store_true", help="open the address in your browser")
    add_settings(parser, only=Runtime.__struct_fields__)


def main(arguments: argparse.Namespace) -> int:
    import webbrowser

    from aligner.api.review import PORT, serve_review

    port = PORT if arguments.port is None else arguments.port
    review = serve_review(
        arguments.corpus,
        arguments.out,
        author=arguments.author,
        port=port,
        **settings_of(arguments),
    )
    with review, suppress(KeyboardInterrupt):
        for pair, trouble in review.left_out.items():
            print(f"{pair} is left out. {trouble}", file=sys.stderr)
        print(review.url, flush=True)
        print("Open this address in your browser. Ctrl-C stops the server.", file=sys.stderr)
        if arguments.open:
            webbrowser.open(review.url)
        review.wait()
    print("Stopped. The next `aligner run` takes the corrections in.", file=sys.stderr)
    return 0
