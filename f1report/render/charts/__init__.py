"""The charts. This file stays empty, so that the renderer can be warmed up before Altair loads."""
