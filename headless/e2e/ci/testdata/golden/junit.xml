<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="wgslbench" tests="8" failures="1" errors="0" time="0.001">
  <testsuite name="EyeLike" tests="4" failures="0" errors="0" time="0.000" skipped="0">
    <properties>
      <property name="browser" value="Firefox 150.0"></property>
      <property name="adapter" value="Example GPU"></property>
      <property name="software" value="false"></property>
    </properties>
    <testcase classname="EyeLike" name="steady [wide]" time="0.000010100">
      <system-out>10.1 µs ±0.4%&#xA;the peer takes 3.00 times as long</system-out>
    </testcase>
    <testcase classname="EyeLike" name="slowed [wide]" time="0.000011000">
      <system-out>11.0 µs ±0.4%</system-out>
    </testcase>
    <testcase classname="EyeLike" name="jumpy [wide]" time="0.000011000">
      <system-out>11.0 µs ±20%&#xA;warning: noisy: the median is known to within 20%</system-out>
    </testcase>
    <testcase classname="EyeLike" name="&lt;b&gt;|a @name_ �[2J/x [tile-64]" time="0.000003000">
      <system-out>3.00 µs ±0.4%</system-out>
    </testcase>
  </testsuite>
  <testsuite name="GatherBlockQuantized" tests="4" failures="1" errors="0" time="0.001" skipped="1">
    <properties>
      <property name="browser" value="Firefox 150.0"></property>
      <property name="adapter" value="Example GPU"></property>
      <property name="software" value="false"></property>
    </properties>
    <testcase classname="GatherBlockQuantized" name="retuned [wide]" time="0.000500000">
      <system-out>500 µs ±0.4%</system-out>
    </testcase>
    <testcase classname="GatherBlockQuantized" name="broken [wide]">
      <failure message="y[0, 1]: got 2, wanted 1, bound 0; 2 of 9 elements are wrong">y[0, 1]: got 2, wanted 1, bound 0; 2 of 9 elements are wrong&#xA;y[2, 2]: got NaN, wanted 1, bound 0</failure>
    </testcase>
    <testcase classname="GatherBlockQuantized" name="too-big">
      <skipped message="data is above the binding limit"></skipped>
    </testcase>
    <testcase classname="GatherBlockQuantized" name="mended [wide]" time="0.000007000">
      <system-out>7.00 µs ±0.4%</system-out>
    </testcase>
  </testsuite>
</testsuites>
