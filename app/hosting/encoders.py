"""Loads a model's pretrained encoder in the background, so that no slider waits behind a download."""

import time
from threading import Thread

from ressdenet import InputError, Model
from ressdenet.networks.encoders import EncoderName, is_loaded, load_encoder
from ressdenet.networks.pretrained import PretrainedResSDENet
from ressdenet.phrases import Phrase

from ..frames.scene import Wait

RETRY_SECONDS = 10


class EncoderLoading:
    def __init__(self) -> None:
        self._started: set[EncoderName] = set()
        self._failures: dict[EncoderName, Phrase] = {}

    def wait_for(self, model: Model) -> Wait | None:
        """None once the model can answer. Only the encoders of offered models are ever asked for."""
        if not isinstance(model.classifier, PretrainedResSDENet) or is_loaded(which := model.classifier.encoder_name):
            return None
        if which not in self._started:
            self._started.add(which)
            Thread(target=self._load, args=(which,), daemon=True).start()
        if failure := self._failures.get(which):
            return Wait(Phrase("Not loaded"), failure)
        return Wait(
            Phrase("Loading"), Phrase("The server is loading this model’s encoder. The first time, it downloads it.")
        )

    def _load(self, which: EncoderName) -> None:
        try:
            load_encoder(which)
        except InputError as error:
            self._failures[which] = error.phrase
            time.sleep(RETRY_SECONDS)
        finally:
            self._started.discard(which)
