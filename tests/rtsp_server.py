"""Stream a JPEG file, as it is at each moment, in H.264 over RTSP on loopback. For the system's Python."""

import sys

import gi

gi.require_versions({"Gst": "1.0", "GstRtspServer": "1.0"})
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

Gst.init(None)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=sys.argv[2])
factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    f'multifilesrc location="{sys.argv[1]}" loop=true caps=image/jpeg,framerate=10/1 ! jpegdec ! identity sync=true'
    " ! x264enc tune=zerolatency speed-preset=ultrafast key-int-max=10 threads=1"
    " ! rtph264pay name=pay0 config-interval=1"
)
server.get_mount_points().add_factory("/oven", factory)
server.attach(None)
GLib.MainLoop().run()
