<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-texelview">
    <comment>Texelview comparison</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.texelview"/>
  </mime-type>
</mime-info>
