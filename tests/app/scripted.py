"""Lets a test's script work the app after it has started in the usual way, in its own process."""

from wordmote_app import environment


def instead_of_the_event_loop(scenario):
    """The app itself must be the first to import Kivy, so this waits until it has."""
    prepare = environment.prepare

    def loop():
        from driver import Driver
        from kivy.app import App

        scenario(Driver(App.get_running_app()).attach())
        print("finished")

    def prepare_and_take_over(fullscreen):
        prepare(fullscreen)
        import kivy.app

        kivy.app.runTouchApp = loop

    environment.prepare = prepare_and_take_over
