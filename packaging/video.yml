# FFmpeg for scripts/release. It has an environment of its own, as it asks for a newer oneTBB.
channels: [conda-forge]
dependencies:
  # The other builds link x264 and x265, which are under the GPL.
  - ffmpeg=8.*=lgpl*
  - ffnvcodec-headers=12.2
  # The program's own, so that it is there only once.
  - libjxl=0.11
