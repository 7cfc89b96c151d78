<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-isofield-project">
    <comment>isofield project</comment>
    <sub-class-of type="text/plain"/>
    <icon name="isofield"/>
    <glob pattern="*.isofield"/>
  </mime-type>
</mime-info>
