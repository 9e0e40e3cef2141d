<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-texelview">
    <comment>Texelview comparison</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.texelview"/>
  </mime-type>
  <!-- Not every version of the shared database has these. -->
  <mime-type type="image/x-pfm">
    <comment>Portable float map</comment>
    <glob pattern="*.pfm"/>
    <magic priority="60">
      <match type="string" offset="0" value="PF\n"/>
      <match type="string" offset="0" value="Pf\n"/>
    </magic>
  </mime-type>
  <mime-type type="image/vnd.radiance">
    <comment>Radiance HDR image</comment>
    <glob pattern="*.hdr"/>
    <magic priority="60">
      <match type="string" offset="0" value="#?RADIANCE"/>
      <match type="string" offset="0" value="#?RGBE"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x93NUMPY"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-npz">
    <comment>NumPy arrays</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="image/x-middlebury-flow">
    <comment>Optical flow</comment>
    <magic priority="60">
      <match type="string" offset="0" value="PIEH"/>
    </magic>
  </mime-type>
</mime-info>
