"""The cook that `serve` keeps running, whoever is or is not looking."""

import logging
import threading
from contextlib import suppress

from cooksight.errors import CooksightError
from cooksight.images import Array
from cooksight.oven import cook as cook_loop
from cooksight.oven.cook import Cook
from cooksight.oven.durations import seconds
from cooksight.oven.events import Heat, StopEvent
from cooksight.oven.history import CookRunningError
from cooksight.oven.recorder import Order
from cooksight.recipes.plans import Plan
from cooksight.station.along import RecipeBake
from cooksight.station.config import Config, data_folder
from cooksight.station.publisher import StatusPublisher
from cooksight.station.setup import Schedule, Setup
from cooksight.station.status import Status, StatusFile
from cooksight.station.targets import create_repeat_target

log = logging.getLogger("cooksight")


class BusyError(CooksightError):
    pass


class Oven:
    """Runs one cook at a time on a thread, and then calls the user and retries the switch for as long as needed."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.history = config.history
        self.model = config.open_model()
        self._setup = Setup(None, config, self.model)
        self._status_file = StatusFile(data_folder(), self._setup.camera_digest, self._setup.switch_digest)
        self.publisher = StatusPublisher(self._status_file)
        self._cook: Cook | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()  # held to start a cook, to use the camera, and to retry the switch
        self._closed = threading.Event()
        # A mistyped address is refused now, not at the first cook.
        self._retry_cutoff = self._setup.cutoff()
        if config.camera:
            self._setup.camera()

    @property
    def status(self) -> Status:
        return self.publisher.status

    def current(self) -> Status:
        """The status, with a timer's time brought up to date."""
        status, cook = self.status, self._cook
        if not (status.timer and status.phase == "cooking" and cook and cook.feed):
            return status
        now, limit = cook.feed.clock.now(), cook.limits.time
        return status.model_copy(update={"time": now, "progress": min(now / limit, 1), "eta": max(limit - now, 0)})

    def resume(self) -> None:
        """Take over what an earlier process left: a running cook, a standing alarm or an unconfirmed switch."""
        with self._lock:
            saved = self._status_file.load_status() or Status()
            try:
                cook = self._setup.resume(saved.cook)
            except CookRunningError as error:
                log.warning("%s", error)
                if saved.phase != "cooking":
                    self.publisher.restore_status(saved)
            except Exception as error:  # whatever kept the cook from going on, its heat must end
                log.error("the cook cannot go on: %s", error)
                self._end_lost_cook(saved.model_copy(update={"phase": "cooking"}), None)
            else:
                if cook:
                    is_saved_cook = cook.recorder is not None and cook.recorder.folder.name == saved.cook
                    self._launch(cook, saved.alarm if is_saved_cook else None)
                elif saved.phase == "cooking":
                    self._end_lost_cook(saved, self._read_order(saved.cook))
                else:
                    self.publisher.restore_status(saved)
        threading.Thread(target=self._follow_up, name="follow-up", daemon=True).start()

    def start(self, dish: str | None, until: str | float, max_time: str | float | None = None) -> None:
        max_seconds = None if max_time is None else seconds(max_time)
        with self._lock:
            self._launch(self._acquire_setup().create_watched_cook(dish, until, "ladder", max_seconds))

    def follow(self, plan: Plan, step: int, max_time: str | None = None) -> None:
        """Start the bake that begins at `step`. If the running bake goes on with that step, only silence its call."""
        bake = RecipeBake.from_recipe(plan, step)
        max_seconds = None if max_time is None else seconds(max_time)
        with self._lock:
            if self.continues_with(bake):
                self.acknowledge()
            else:
                self._launch(self._acquire_setup().follow(bake, max_seconds=max_seconds))

    def continues_with(self, bake: RecipeBake) -> bool:
        """Return whether the first step of `bake` is a later stage of the running cook."""
        cook = self._cook
        if not (self.status.phase == "cooking" and cook and cook.recorder and cook.limits.timing):
            return False
        later_steps = [stage_end.next_step for stage_end in cook.limits.timing.stage_ends]
        return cook.recorder.order.recipe == bake.recipe_digest and bake.stages[0].number in later_steps

    def again(self, name: str) -> None:
        """Start a cook with the dish, limits and repeat target of a past one."""
        directory = self.history.find(name)
        order = Order.read(directory)
        target = create_repeat_target(self.model, directory, order)
        schedule = Schedule(order.max_time, order.timing, order.recipe) if order.watched else Schedule()
        with self._lock:
            self._launch(self._acquire_setup().live(target, schedule))

    def snapshot(self) -> Array:
        with self._lock:
            return self._acquire_setup().snapshot()

    def cancel(self) -> None:
        if self._cook and self.status.phase == "cooking":
            self._cook.interrupt()
        elif self.status.heat != "unconfirmed":
            self.acknowledge()

    def acknowledge(self) -> None:
        cook = self._cook
        if self.status.phase != "calling":
            self.publisher.update_status(alarm=None)
            return
        self.publisher.dismiss_outcome()
        if cook:
            cook.acknowledge()

    def close(self) -> None:
        """End the cook and its heat. The alarm stays on disk for the next start."""
        with self._lock:
            self._closed.set()
            if self.status.phase == "cooking" and self.status.timer and not self.config.switch:
                # There is no heat to end, so the timer is left unfinished, and the next start resumes it.
                log.warning("The timer goes on at the next start. Until then, nothing will call you.")
            elif self._cook:
                self._cook.interrupt("signal")
                self._join_cook_thread()

    def _acquire_setup(self) -> Setup:
        """Return the setup once the last cook has released the camera. Its alarm still stands."""
        if self._closed.is_set():
            raise CooksightError("cooksight is shutting down")
        if self.status.phase == "cooking":
            raise BusyError("a cook is running: cancel it first")
        self._join_cook_thread()
        return self._setup

    def _join_cook_thread(self) -> None:
        while self._cook and self._thread and self._thread.is_alive():
            self._cook.acknowledge()
            self._thread.join(0.1)

    def _launch(self, cook: Cook, alarm: str | None = None) -> None:
        self._cook = cook
        self.publisher.show_start(cook, alarm)
        self._thread = threading.Thread(target=self._run, args=(cook,), name="cook", daemon=True)
        self._thread.start()

    def _run(self, cook: Cook) -> None:
        with cook:
            try:
                for event in cook:
                    self.publisher.show_event(cook, event)
                if self.status.phase == "calling":
                    self._remind_until_food_is_removed(cook)
            except Exception as error:
                log.error("the cook failed: %s", error)
                self.publisher.show_stop(cook.cancel("error"))

    def _remind_until_food_is_removed(self, cook: Cook) -> None:
        for _ in cook.reminders():
            self.publisher.show_frame(cook)
            self.publisher.show_heat(cook.cancel().heat)
            self.publisher.repeat_alarm()
        if not cook.is_acknowledged:
            self.publisher.dismiss_outcome()

    def _follow_up(self) -> None:
        """Retry an unconfirmed switch and repeat a standing alarm whenever no cook's thread does."""
        while not self._closed.is_set():
            with self._lock:
                if not (self._closed.is_set() or (self._thread and self._thread.is_alive())):
                    self._retry_switch()
                    self.publisher.repeat_alarm()
            self._closed.wait(cook_loop.REMINDER)

    def _retry_switch(self) -> None:
        if self.status.heat != "unconfirmed" or not self._retry_cutoff:
            return
        try:
            self.history.list_interrupted(self._setup.is_on_oven)
        except CookRunningError:  # the switch now belongs to another process's cook
            self.publisher.show_heat(None)
        else:
            self.publisher.show_heat(self._turn_switch_off())

    def _turn_switch_off(self) -> Heat | None:
        """Make one attempt outside a cook. Return None if there is no switch."""
        if not self._retry_cutoff:
            return None
        heat = self._retry_cutoff.end(pauses=())
        for alert in self._retry_cutoff.renew():
            self.publisher.show_alert(alert)
        if heat != "unconfirmed":  # a Cutoff sends nothing once it has succeeded
            self._retry_cutoff = self._setup.cutoff()
        return heat

    def _read_order(self, name: str | None) -> Order | None:
        with suppress(CooksightError):
            return Order.read(self.config.recordings / name) if name else None
        return None

    def _end_lost_cook(self, saved: Status, order: Order | None) -> None:
        """End the heat of a cook that was running and cannot be resumed, unless its `order` says that it has ended."""
        self.publisher.restore_status(saved)
        heat = order.heat if order and order.heat in ("off", "sent") else self._turn_switch_off()
        if order and order.cause:
            stop = StopEvent(0, saved.time, order.cause, heat=heat)
        else:
            stop = StopEvent(0, saved.time, "error", "its saved state could not be read after a restart", heat)
        self.publisher.show_stop(stop)
