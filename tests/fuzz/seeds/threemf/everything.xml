<model unit="inch"><basematerials id="1"><base displaycolor="#FF000080"/></basematerials>
<m:colorgroup id="2"><m:color color="#00FF00"/><m:color color="#0000FF"/></m:colorgroup>
<m:texture2d id="3" path="/a.png" tilestyleu="mirror"/><m:texture2dgroup id="4" texid="3"><m:tex2coord u="0" v="1"/></m:texture2dgroup>
<object id="5" name="a" pid="1" pindex="0"><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="2"/>
<triangle v1="0" v2="1" v3="2"/><triangle v1="2" v2="1" v3="0" pid="2" p1="0" p2="1"/><triangle v1="0" v2="2" v3="1" pid="4" p1="0" paint_color="4"/></object>
<object id="6"><component objectid="5" p:path="/b.model" transform="1 0 0 0 1 0 0 0 1 5 0 0"/><component objectid="7"/></object>
<object id="7" type="other"><beamlattice/></object><slicestack/><item objectid="6"/></model>
