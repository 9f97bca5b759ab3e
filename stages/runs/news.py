"""Hands the news its readers, which an output may not import."""

from functools import partial

from stages.load.readers import READERS
from stages.outputs.news import gather

read_news = partial(gather.read_news, readers=READERS)
