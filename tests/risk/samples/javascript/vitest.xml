<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage lines-valid="14" lines-covered="8" line-rate="0.5714" branches-valid="8" branches-covered="1" branch-rate="0.125" timestamp="1798210057820" complexity="0" version="0.1">
  <sources>
    <source>/ci/post</source>
  </sources>
  <packages>
    <package name="main" line-rate="0.5714" branch-rate="0.125">
      <classes>
        <class name="parcel.mjs" filename="parcel.mjs" line-rate="0.5714" branch-rate="0.125">
          <methods>
            <method name="postage" hits="1" signature="()V">
              <lines>
                <line number="1" hits="1"/>
              </lines>
            </method>
            <method name="idle" hits="0" signature="()V">
              <lines>
                <line number="8" hits="0"/>
              </lines>
            </method>
            <method name="(anonymous_2)" hits="0" signature="()V">
              <lines>
                <line number="12" hits="0"/>
              </lines>
            </method>
            <method name="(anonymous_3)" hits="0" signature="()V">
              <lines>
                <line number="14" hits="0"/>
              </lines>
            </method>
            <method name="labels" hits="1" signature="()V">
              <lines>
                <line number="18" hits="1"/>
              </lines>
            </method>
            <method name="(anonymous_5)" hits="0" signature="()V">
              <lines>
                <line number="19" hits="0"/>
              </lines>
            </method>
            <method name="weights" hits="1" signature="()V">
              <lines>
                <line number="22" hits="1"/>
              </lines>
            </method>
            <method name="(anonymous_7)" hits="0" signature="()V">
              <lines>
                <line number="23" hits="0"/>
              </lines>
            </method>
            <method name="doubled" hits="1" signature="()V">
              <lines>
                <line number="29" hits="1"/>
              </lines>
            </method>
            <method name="(anonymous_9)" hits="1" signature="()V">
              <lines>
                <line number="30" hits="1"/>
              </lines>
            </method>
            <method name="(anonymous_10)" hits="1" signature="()V">
              <lines>
                <line number="34" hits="1"/>
              </lines>
            </method>
            <method name="(anonymous_11)" hits="0" signature="()V">
              <lines>
                <line number="35" hits="0"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="2" hits="1" branch="true" condition-coverage="50% (1/2)"/>
            <line number="3" hits="0" branch="false"/>
            <line number="5" hits="1" branch="false"/>
            <line number="9" hits="0" branch="true" condition-coverage="0% (0/2)"/>
            <line number="12" hits="1" branch="true" condition-coverage="0% (0/2)"/>
            <line number="14" hits="1" branch="false"/>
            <line number="15" hits="0" branch="true" condition-coverage="0% (0/2)"/>
            <line number="19" hits="1" branch="false"/>
            <line number="23" hits="1" branch="false"/>
            <line number="24" hits="0" branch="false"/>
            <line number="25" hits="0" branch="false"/>
            <line number="30" hits="1" branch="false"/>
            <line number="34" hits="1" branch="false"/>
            <line number="35" hits="0" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
