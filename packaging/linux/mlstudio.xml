<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mlstudio-project">
    <comment>ML Studio project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="mlstudio"/>
    <glob pattern="*.mlstudio"/>
  </mime-type>
  <mime-type type="application/x-mlstudio-lesson">
    <comment>ML Studio lesson</comment>
    <sub-class-of type="text/plain"/>
    <icon name="mlstudio"/>
    <glob pattern="*.lesson"/>
  </mime-type>
</mime-info>
