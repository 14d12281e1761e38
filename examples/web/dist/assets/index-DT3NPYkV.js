(function(){const t=document.createElement("link").relList;if(t&&t.supports&&t.supports("modulepreload"))return;for(const i of document.querySelectorAll('link[rel="modulepreload"]'))n(i);new MutationObserver(i=>{for(const a of i)if(a.type==="childList")for(const o of a.addedNodes)o.tagName==="LINK"&&o.rel==="modulepreload"&&n(o)}).observe(document,{childList:!0,subtree:!0});function r(i){const a={};return i.integrity&&(a.integrity=i.integrity),i.referrerPolicy&&(a.referrerPolicy=i.referrerPolicy),i.crossOrigin==="use-credentials"?a.credentials="include":i.crossOrigin==="anonymous"?a.credentials="omit":a.credentials="same-origin",a}function n(i){if(i.ep)return;i.ep=!0;const a=r(i);fetch(i.href,a)}})();var ve={DOCUMENT:"Document",OPERATION_DEFINITION:"OperationDefinition",FRAGMENT_DEFINITION:"FragmentDefinition"};class Ge extends Error{constructor(t,r,n,i,a,o,l){super(t),this.name="GraphQLError",this.message=t,a&&(this.path=a),r&&(this.nodes=Array.isArray(r)?r:[r]),n&&(this.source=n),i&&(this.positions=i),o&&(this.originalError=o);var u=l;if(!u&&o){var p=o.extensions;p&&typeof p=="object"&&(u=p)}this.extensions=u||{}}toJSON(){return{...this,message:this.message}}toString(){return this.message}get[Symbol.toStringTag](){return"GraphQLError"}}var y,s;function B(e){return new Ge(`Syntax Error: Unexpected token at ${s} in ${e}`)}function ct(e){if(e.lastIndex=s,e.test(y))return y.slice(s,s=e.lastIndex)}var Ee=/ +(?=[^\s])/y;function Jt(e){for(var t=e.split(`
`),r="",n=0,i=0,a=t.length-1,o=0;o<t.length;o++)Ee.lastIndex=0,Ee.test(t[o])&&(o&&(!n||Ee.lastIndex<n)&&(n=Ee.lastIndex),i=i||o,a=o);for(var l=i;l<=a;l++)l!==i&&(r+=`
`),r+=t[l].slice(n).replace(/\\"""/g,'"""');return r}function w(){for(var e=0|y.charCodeAt(s++);e===9||e===10||e===13||e===32||e===35||e===44||e===65279;e=0|y.charCodeAt(s++))if(e===35)for(;(e=0|y.charCodeAt(s++))&&e!==10&&e!==13;);s--}function He(){for(var e=s,t=0|y.charCodeAt(s++);t>=48&&t<=57||t>=65&&t<=90||t===95||t>=97&&t<=122;t=0|y.charCodeAt(s++));if(e===s-1)throw B("Name");var r=y.slice(e,--s);return w(),r}function j(){return{kind:"Name",value:He()}}var zt=/(?:"""|(?:[\s\S]*?[^\\])""")/y,Kt=/(?:(?:\.\d+)?[eE][+-]?\d+|\.\d+)/y;function ue(e){var t;switch(y.charCodeAt(s)){case 91:s++,w();for(var r=[];y.charCodeAt(s)!==93;)r.push(ue(e));return s++,w(),{kind:"ListValue",values:r};case 123:s++,w();for(var n=[];y.charCodeAt(s)!==125;){var i=j();if(y.charCodeAt(s++)!==58)throw B("ObjectField");w(),n.push({kind:"ObjectField",name:i,value:ue(e)})}return s++,w(),{kind:"ObjectValue",fields:n};case 36:if(e)throw B("Variable");return s++,{kind:"Variable",name:j()};case 34:if(y.charCodeAt(s+1)===34&&y.charCodeAt(s+2)===34){if(s+=3,(t=ct(zt))==null)throw B("StringValue");return w(),{kind:"StringValue",value:Jt(t.slice(0,-3)),block:!0}}else{var a=s,o;s++;var l=!1;for(o=0|y.charCodeAt(s++);o===92&&(s++,l=!0)||o!==10&&o!==13&&o!==34&&o;o=0|y.charCodeAt(s++));if(o!==34)throw B("StringValue");return t=y.slice(a,s),w(),{kind:"StringValue",value:l?JSON.parse(t):t.slice(1,-1),block:!1}}case 45:case 48:case 49:case 50:case 51:case 52:case 53:case 54:case 55:case 56:case 57:for(var u=s++,p;(p=0|y.charCodeAt(s++))>=48&&p<=57;);var m=y.slice(u,--s);if((p=y.charCodeAt(s))===46||p===69||p===101){if((t=ct(Kt))==null)throw B("FloatValue");return w(),{kind:"FloatValue",value:m+t}}else return w(),{kind:"IntValue",value:m};case 110:if(y.charCodeAt(s+1)===117&&y.charCodeAt(s+2)===108&&y.charCodeAt(s+3)===108)return s+=4,w(),{kind:"NullValue"};break;case 116:if(y.charCodeAt(s+1)===114&&y.charCodeAt(s+2)===117&&y.charCodeAt(s+3)===101)return s+=4,w(),{kind:"BooleanValue",value:!0};break;case 102:if(y.charCodeAt(s+1)===97&&y.charCodeAt(s+2)===108&&y.charCodeAt(s+3)===115&&y.charCodeAt(s+4)===101)return s+=5,w(),{kind:"BooleanValue",value:!1};break}return{kind:"EnumValue",value:He()}}function At(e){if(y.charCodeAt(s)===40){var t=[];s++,w();do{var r=j();if(y.charCodeAt(s++)!==58)throw B("Argument");w(),t.push({kind:"Argument",name:r,value:ue(e)})}while(y.charCodeAt(s)!==41);return s++,w(),t}}function te(e){if(y.charCodeAt(s)===64){var t=[];do s++,t.push({kind:"Directive",name:j(),arguments:At(e)});while(y.charCodeAt(s)===64);return t}}function Ht(){for(var e=0;y.charCodeAt(s)===91;)e++,s++,w();var t={kind:"NamedType",name:j()};do if(y.charCodeAt(s)===33&&(s++,w(),t={kind:"NonNullType",type:t}),e){if(y.charCodeAt(s++)!==93)throw B("NamedType");w(),t={kind:"ListType",type:t}}while(e--);return t}function Ie(){if(y.charCodeAt(s++)!==123)throw B("SelectionSet");return w(),Ce()}function Ce(){var e=[];do if(y.charCodeAt(s)===46){if(y.charCodeAt(++s)!==46||y.charCodeAt(++s)!==46)throw B("SelectionSet");switch(s++,w(),y.charCodeAt(s)){case 64:e.push({kind:"InlineFragment",typeCondition:void 0,directives:te(!1),selectionSet:Ie()});break;case 111:y.charCodeAt(s+1)===110?(s+=2,w(),e.push({kind:"InlineFragment",typeCondition:{kind:"NamedType",name:j()},directives:te(!1),selectionSet:Ie()})):e.push({kind:"FragmentSpread",name:j(),directives:te(!1)});break;case 123:s++,w(),e.push({kind:"InlineFragment",typeCondition:void 0,directives:void 0,selectionSet:Ce()});break;default:e.push({kind:"FragmentSpread",name:j(),directives:te(!1)})}}else{var t=j(),r=void 0;y.charCodeAt(s)===58&&(s++,w(),r=t,t=j());var n=At(!1),i=te(!1),a=void 0;y.charCodeAt(s)===123&&(s++,w(),a=Ce()),e.push({kind:"Field",alias:r,name:t,arguments:n,directives:i,selectionSet:a})}while(y.charCodeAt(s)!==125);return s++,w(),{kind:"SelectionSet",selections:e}}function Yt(){if(w(),y.charCodeAt(s)===40){var e=[];s++,w();do{var t=void 0;if(y.charCodeAt(s)===34&&(t=ue(!0)),y.charCodeAt(s++)!==36)throw B("Variable");var r=j();if(y.charCodeAt(s++)!==58)throw B("VariableDefinition");w();var n=Ht(),i=void 0;y.charCodeAt(s)===61&&(s++,w(),i=ue(!0)),w();var a={kind:"VariableDefinition",variable:{kind:"Variable",name:r},type:n,defaultValue:i,directives:te(!0)};t&&(a.description=t),e.push(a)}while(y.charCodeAt(s)!==41);return s++,w(),e}}function Xt(e){var t=j();if(y.charCodeAt(s++)!==111||y.charCodeAt(s++)!==110)throw B("FragmentDefinition");w();var r={kind:"FragmentDefinition",name:t,typeCondition:{kind:"NamedType",name:j()},directives:te(!1),selectionSet:Ie()};return e&&(r.description=e),r}function ut(){var e=[];do{var t=void 0;if(y.charCodeAt(s)===34&&(t=ue(!0)),y.charCodeAt(s)===123){if(t)throw B("Document");s++,w(),e.push({kind:"OperationDefinition",operation:"query",name:void 0,variableDefinitions:void 0,directives:void 0,selectionSet:Ce()})}else{var r=He();switch(r){case"fragment":e.push(Xt(t));break;case"query":case"mutation":case"subscription":var n,i=void 0;(n=y.charCodeAt(s))!==40&&n!==64&&n!==123&&(i=j());var a={kind:"OperationDefinition",operation:r,name:i,variableDefinitions:Yt(),directives:te(!1),selectionSet:Ie()};t&&(a.description=t),e.push(a);break;default:throw B("Document")}}}while(s<y.length);return e}function Ot(e,t){return y=e.body?e.body:e,s=0,w(),t&&t.noLocation?{kind:"Document",definitions:ut()}:{kind:"Document",definitions:ut(),loc:{start:0,end:y.length,startToken:void 0,endToken:void 0,source:{body:y,name:"graphql.web",locationOffset:{line:1,column:1}}}}}function F(e,t,r){for(var n="",i=0;i<e.length;i++)i&&(n+=t),n+=r(e[i]);return n}function Zt(e){return JSON.stringify(e)}function er(e){return`"""
`+e.replace(/"""/g,'\\"""')+`
"""`}var z=`
`,N={OperationDefinition(e){var t="";e.description&&(t+=N.StringValue(e.description)+`
`),t+=e.operation,e.name&&(t+=" "+e.name.value),e.variableDefinitions&&e.variableDefinitions.length&&(e.name||(t+=" "),t+="("+F(e.variableDefinitions,", ",N.VariableDefinition)+")"),e.directives&&e.directives.length&&(t+=" "+F(e.directives," ",N.Directive));var r=N.SelectionSet(e.selectionSet);return t!=="query"?t+" "+r:r},VariableDefinition(e){var t="";return e.description&&(t+=N.StringValue(e.description)+" "),t+=N.Variable(e.variable)+": "+X(e.type),e.defaultValue&&(t+=" = "+X(e.defaultValue)),e.directives&&e.directives.length&&(t+=" "+F(e.directives," ",N.Directive)),t},Field(e){var t=e.alias?e.alias.value+": "+e.name.value:e.name.value;if(e.arguments&&e.arguments.length){var r=F(e.arguments,", ",N.Argument);t.length+r.length+2>80?t+="("+(z+="  ")+F(e.arguments,z,N.Argument)+(z=z.slice(0,-2))+")":t+="("+r+")"}return e.directives&&e.directives.length&&(t+=" "+F(e.directives," ",N.Directive)),e.selectionSet&&e.selectionSet.selections.length&&(t+=" "+N.SelectionSet(e.selectionSet)),t},StringValue(e){return e.block?er(e.value).replace(/\n/g,z):Zt(e.value)},BooleanValue:e=>""+e.value,NullValue:e=>"null",IntValue:e=>e.value,FloatValue:e=>e.value,EnumValue:e=>e.value,Name:e=>e.value,Variable:e=>"$"+e.name.value,ListValue:e=>"["+F(e.values,", ",X)+"]",ObjectValue:e=>"{"+F(e.fields,", ",N.ObjectField)+"}",ObjectField:e=>e.name.value+": "+X(e.value),Document(e){return!e.definitions||!e.definitions.length?"":F(e.definitions,`

`,X)},SelectionSet:e=>"{"+(z+="  ")+F(e.selections,z,X)+(z=z.slice(0,-2))+"}",Argument:e=>e.name.value+": "+X(e.value),FragmentSpread(e){var t="..."+e.name.value;return e.directives&&e.directives.length&&(t+=" "+F(e.directives," ",N.Directive)),t},InlineFragment(e){var t="...";return e.typeCondition&&(t+=" on "+e.typeCondition.name.value),e.directives&&e.directives.length&&(t+=" "+F(e.directives," ",N.Directive)),t+=" "+N.SelectionSet(e.selectionSet)},FragmentDefinition(e){var t="";return e.description&&(t+=N.StringValue(e.description)+`
`),t+="fragment "+e.name.value,t+=" on "+e.typeCondition.name.value,e.directives&&e.directives.length&&(t+=" "+F(e.directives," ",N.Directive)),t+" "+N.SelectionSet(e.selectionSet)},Directive(e){var t="@"+e.name.value;return e.arguments&&e.arguments.length&&(t+="("+F(e.arguments,", ",N.Argument)+")"),t},NamedType:e=>e.name.value,ListType:e=>"["+X(e.type)+"]",NonNullType:e=>X(e.type)+"!"},X=e=>N[e.kind](e);function tr(e){return z=`
`,N[e.kind]?N[e.kind](e):""}var Nt=()=>{},G=Nt;function J(e){return{tag:0,0:e}}function ke(e){return{tag:1,0:e}}var Qe=()=>typeof Symbol=="function"&&Symbol.asyncIterator||"@@asyncIterator",rr=e=>e;function _(e){return t=>r=>{var n=G;t((i=>{i===0?r(0):i.tag===0?(n=i[0],r(i)):e(i[0])?r(i):n(0)}))}}function nr(e){return t=>r=>t((n=>{n===0||n.tag===0?r(n):r(ke(e(n[0])))}))}function Ye(e){return t=>r=>{var n=[],i=G,a=!1,o=!1;t((l=>{o||(l===0?(o=!0,n.length||r(0)):l.tag===0?i=l[0]:(a=!1,(function(p){var m=G;p((k=>{if(k===0){if(n.length){var f=n.indexOf(m);f>-1&&(n=n.slice()).splice(f,1),n.length||(o?r(0):a||(a=!0,i(0)))}}else k.tag===0?(n.push(m=k[0]),m(0)):n.length&&(r(k),m(0))}))})(e(l[0])),a||(a=!0,i(0))))})),r(J((l=>{if(l===1){o||(o=!0,i(1));for(var u=0,p=n,m=n.length;u<m;u++)p[u](1);n.length=0}else{!o&&!a?(a=!0,i(0)):a=!1;for(var k=0,f=n,$=n.length;k<$;k++)f[k](0)}})))}}function ir(e){return Ye(rr)(e)}function qe(e){return ir(cr(e))}function It(e){return t=>r=>{var n=!1;t((i=>{if(!n)if(i===0)n=!0,r(0),e();else if(i.tag===0){var a=i[0];r(J((o=>{o===1?(n=!0,a(1),e()):a(o)})))}else r(i)}))}}function ar(e){return t=>r=>{var n=!1;t((i=>{if(!n)if(i===0)n=!0,r(0);else if(i.tag===0){var a=i[0];r(J((o=>{o===1&&(n=!0),a(o)})))}else e(i[0]),r(i)}))}}function ft(e){return t=>r=>t((n=>{n===0?r(0):n.tag===0?(r(n),e()):r(n)}))}function we(e){var t=[],r=G,n=!1;return i=>{t.push(i),t.length===1&&e((a=>{if(a===0){for(var o=0,l=t,u=t.length;o<u;o++)l[o](0);t.length=0}else if(a.tag===0)r=a[0];else{n=!1;for(var p=0,m=t,k=t.length;p<k;p++)m[p](a)}})),i(J((a=>{if(a===1){var o=t.indexOf(i);o>-1&&(t=t.slice()).splice(o,1),t.length||r(1)}else n||(n=!0,r(0))})))}}function dt(e){return t=>r=>{var n=G,i=G,a=!1,o=!1,l=!1,u=!1;t((p=>{u||(p===0?(u=!0,l||r(0)):p.tag===0?n=p[0]:(l&&(i(1),i=G),a?a=!1:(a=!0,n(0)),(function(k){l=!0,k((f=>{l&&(f===0?(l=!1,u?r(0):a||(a=!0,n(0))):f.tag===0?(o=!1,(i=f[0])(0)):(r(f),o?o=!1:i(0)))}))})(e(p[0]))))})),r(J((p=>{p===1?(u||(u=!0,n(1)),l&&(l=!1,i(1))):(!u&&!a&&(a=!0,n(0)),l&&!o&&(o=!0,i(0)))})))}}function Ct(e){return t=>r=>{var n=G,i=!1,a=0;t((o=>{i||(o===0?(i=!0,r(0)):o.tag===0?n=o[0]:a++<e?(r(o),!i&&a>=e&&(i=!0,r(0),n(1))):r(o))})),r(J((o=>{o===1&&!i?(i=!0,n(1)):o===0&&!i&&a<e&&n(0)})))}}function Xe(e){return t=>r=>{var n=G,i=G,a=!1;t((o=>{a||(o===0?(a=!0,i(1),r(0)):o.tag===0?(n=o[0],e((l=>{l===0||(l.tag===0?(i=l[0])(0):(a=!0,i(1),n(1),r(0)))}))):r(o))})),r(J((o=>{o===1&&!a?(a=!0,n(1),i(1)):a||n(0)})))}}function or(e,t){return r=>n=>{var i=G,a=!1;r((o=>{a||(o===0?(a=!0,n(0)):o.tag===0?(i=o[0],n(o)):e(o[0])?n(o):(a=!0,n(o),n(0),i(1)))}))}}function sr(e){return t=>e()(t)}function qt(e){return t=>{var r=e[Qe()]&&e[Qe()]()||e,n=!1,i=!1,a=!1,o;t(J((async l=>{if(l===1)n=!0,r.return&&r.return();else if(i)a=!0;else{for(a=i=!0;a&&!n;)if((o=await r.next()).done)n=!0,r.return&&await r.return(),t(0);else try{a=!1,t(ke(o.value))}catch(u){if(r.throw)(n=!!(await r.throw(u)).done)&&t(0);else throw u}i=!1}})))}}function lr(e){return e[Qe()]?qt(e):t=>{var r=e[Symbol.iterator](),n=!1,i=!1,a=!1,o;t(J((l=>{if(l===1)n=!0,r.return&&r.return();else if(i)a=!0;else{for(a=i=!0;a&&!n;)if((o=r.next()).done)n=!0,r.return&&r.return(),t(0);else try{a=!1,t(ke(o.value))}catch(u){if(r.throw)(n=!!r.throw(u).done)&&t(0);else throw u}i=!1}})))}}var cr=lr;function Be(e){return t=>{var r=!1;t(J((n=>{n===1?r=!0:r||(r=!0,t(ke(e)),t(0))})))}}function Dt(e){return t=>{var r=!1,n=e({next(i){r||t(ke(i))},complete(){r||(r=!0,t(0))}});t(J((i=>{i===1&&!r&&(r=!0,n())})))}}function ur(){var e,t;return{source:we(Dt((r=>(e=r.next,t=r.complete,Nt)))),next(r){e&&e(r)},complete(){t&&t()}}}function Ze(e){return t=>{var r=G,n=!1;return t((i=>{i===0?n=!0:i.tag===0?(r=i[0])(0):n||(e(i[0]),r(0))})),{unsubscribe(){n||(n=!0,r(1))}}}}function fr(e){Ze((t=>{}))(e)}function dr(e){return new Promise((t=>{var r=G,n;e((i=>{i===0?Promise.resolve(n).then(t):i.tag===0?(r=i[0])(0):(n=i[0],r(0))}))}))}var pr=e=>e&&typeof e.message=="string"&&(e.extensions||e.name==="GraphQLError")?e:typeof e=="object"&&typeof e.message=="string"?new Ge(e.message,e.nodes,e.source,e.positions,e.path,e,e.extensions||{}):new Ge(e);class et extends Error{constructor(t){var r=(t.graphQLErrors||[]).map(pr),n=((i,a)=>{var o="";if(i)return`[Network] ${i.message}`;if(a)for(var l=0,u=a.length;l<u;l++)o&&(o+=`
`),o+=`[GraphQL] ${a[l].message}`;return o})(t.networkError,r);super(n),this.name="CombinedError",this.message=n,this.graphQLErrors=r,this.networkError=t.networkError,this.response=t.response}toString(){return this.message}}var Ae=(e,t)=>{for(var r=0|(t||5381),n=0,i=0|e.length;n<i;n++)r=(r<<5)+r+e.charCodeAt(n);return r},ae=new Set,pt=new WeakMap,ce=(e,t)=>{if(e===null||ae.has(e))return"null";if(typeof e!="object")return JSON.stringify(e)||"";if(e.toJSON)return ce(e.toJSON(),t);if(Array.isArray(e)){for(var r="[",n=0,i=e.length;n<i;n++)r.length>1&&(r+=","),r+=ce(e[n],t)||"null";return r+="]"}else if(!t&&(Te!==fe&&e instanceof Te||Le!==fe&&e instanceof Le))return"null";var a=Object.keys(e).sort();if(!a.length&&e.constructor&&Object.getPrototypeOf(e).constructor!==Object.prototype.constructor){var o=pt.get(e)||Math.random().toString(36).slice(2);return pt.set(e,o),ce({__key:o},t)}ae.add(e);for(var l="{",u=0,p=a.length;u<p;u++){var m=ce(e[a[u]],t);m&&(l.length>1&&(l+=","),l+=ce(a[u],t)+":"+m)}return ae.delete(e),l+="}"},We=(e,t,r)=>{if(!(r==null||typeof r!="object"||r.toJSON||ae.has(r)))if(Array.isArray(r))for(var n=0,i=r.length;n<i;n++)We(e,`${t}.${n}`,r[n]);else if(r instanceof Te||r instanceof Le)e.set(t,r);else{ae.add(r);for(var a in r)We(e,`${t}.${a}`,r[a])}},De=(e,t)=>(ae.clear(),ce(e,t||!1));class fe{}var Te=typeof File<"u"?File:fe,Le=typeof Blob<"u"?Blob:fe,hr=/("{3}[\s\S]*"{3}|"(?:\\.|[^"])*")/g,yr=/(?:#[^\n\r]+)?(?:[\r\n]+|$)/g,gr=(e,t)=>t%2==0?e.replace(yr,`
`):e,ht=e=>e.split(hr).map(gr).join("").trim(),yt=new Map,Oe=new Map,tt=e=>{var t;return typeof e=="string"?t=ht(e):e.loc&&Oe.get(e.__key)===e?t=e.loc.source.body:(t=yt.get(e)||ht(tr(e)),yt.set(e,t)),typeof e!="string"&&!e.loc&&(e.loc={start:0,end:t.length,source:{body:t,name:"gql",locationOffset:{line:1,column:1}}}),t},gt=e=>{var t;if(e.documentId)t=Ae(e.documentId);else if(t=Ae(tt(e)),e.definitions){var r=Tt(e);r&&(t=Ae(`
# ${r}`,t))}return t},mr=e=>{var t,r;return typeof e=="string"?(t=gt(e),r=Oe.get(t)||Ot(e,{noLocation:!0})):(t=e.__key||gt(e),r=Oe.get(t)||e),r.loc||tt(r),r.__key=t,Oe.set(t,r),r},Fe=(e,t,r)=>{var n=t||{},i=mr(e),a=De(n,!0),o=i.__key;return a!=="{}"&&(o=Ae(a,o)),{key:o,query:i,variables:n,extensions:r}},Tt=e=>{for(var t=0,r=e.definitions.length;t<r;t++){var n=e.definitions[t];if(n.kind===ve.OPERATION_DEFINITION)return n.name?n.name.value:void 0}},Ue=(e,t,r)=>{var n=t.payload||t;if(!("data"in n||"errors"in n&&Array.isArray(n.errors)))throw new Error("No Content");var i=e.kind==="subscription";return{operation:e,data:n.data,error:Array.isArray(n.errors)?new et({graphQLErrors:n.errors,response:r}):void 0,extensions:n.extensions?{...n.extensions}:void 0,hasNext:t.hasNext==null?i:t.hasNext,stale:!1}},Pe=(e,t)=>{if(typeof e=="object"&&e!=null){if(Array.isArray(e)){e=[...e];for(var r=0,n=t.length;r<n;r++)e[r]=Pe(e[r],t[r]);return e}if(!e.constructor||e.constructor===Object){e={...e};for(var i in t)e[i]=Pe(e[i],t[i]);return e}}return t},Lt=(e,t,r,n)=>{var i=e.error?e.error.graphQLErrors:[],a=!!e.extensions||!!(t.payload||t).extensions,o={...e.extensions,...(t.payload||t).extensions},l=t.incremental;"path"in t&&(l=[t]);var u={data:e.data};if(l)for(var p=function(){var f=l[m];Array.isArray(f.errors)&&i.push(...f.errors),f.extensions&&(Object.assign(o,f.extensions),a=!0);var $="data",g=u,O=[];if(f.path)O=f.path;else if(n){var T=n.find((P=>P.id===f.id));f.subPath?O=[...T.path,...f.subPath]:O=T.path}for(var A=0,c=O.length;A<c;$=O[A++])g=g[$]=Array.isArray(g[$])?[...g[$]]:{...g[$]};if(f.items)for(var h=+$>=0?$:0,d=0,C=f.items.length;d<C;d++)g[h+d]=Pe(g[h+d],f.items[d]);else f.data!==void 0&&(g[$]=Pe(g[$],f.data))},m=0,k=l.length;m<k;m++)p();else u.data=(t.payload||t).data||e.data,i=t.errors||t.payload&&t.payload.errors||i;return{operation:e.operation,data:u.data,error:i.length?new et({graphQLErrors:i,response:r}):void 0,extensions:a?o:void 0,hasNext:t.hasNext!=null?t.hasNext:e.hasNext,stale:!1}},Pt=(e,t,r)=>({operation:e,data:void 0,error:new et({networkError:t,response:r}),extensions:void 0,hasNext:!1,stale:!1});function Mt(e){var t={query:void 0,documentId:void 0,operationName:Tt(e.query),variables:e.variables||void 0,extensions:e.extensions};return"documentId"in e.query&&e.query.documentId&&(!e.query.definitions||!e.query.definitions.length)?t.documentId=e.query.documentId:(!e.extensions||!e.extensions.persistedQuery||e.extensions.persistedQuery.miss)&&(t.query=tt(e.query)),t}var vr=(e,t)=>{var r=e.kind==="query"&&e.context.preferGetMethod;if(!r||!t)return e.context.url;var n=br(e.context.url);for(var i in t){var a=t[i];a&&n[1].set(i,typeof a=="object"?De(a):a)}var o=n.join("?");return o.length>2047&&r!=="force"?(e.context.preferGetMethod=!1,e.context.url):o},br=e=>{var t=e.indexOf("?");return t>-1?[e.slice(0,t),new URLSearchParams(e.slice(t+1))]:[e,new URLSearchParams]},wr=(e,t)=>{if(t&&!(e.kind==="query"&&e.context.preferGetMethod)){var r=De(t),n=(l=>{var u=new Map;return(Te!==fe||Le!==fe)&&(ae.clear(),We(u,"variables",l)),u})(t.variables);if(n.size){var i=new FormData;i.append("operations",r),i.append("map",De({...[...n.keys()].map((l=>[l]))}));var a=0;for(var o of n.values())i.append(""+a++,o);return i}return r}},kr=(e,t)=>{var r={accept:e.kind==="subscription"?"text/event-stream, multipart/mixed":"application/graphql-response+json, application/graphql+json, application/json, text/event-stream, multipart/mixed"},n=(typeof e.context.fetchOptions=="function"?e.context.fetchOptions():e.context.fetchOptions)||{};if(n.headers)if((o=>"has"in o&&!Object.keys(o).length)(n.headers))n.headers.forEach(((o,l)=>{r[l]=o}));else if(Array.isArray(n.headers))n.headers.forEach(((o,l)=>{Array.isArray(o)?r[o[0]]?r[o[0]]=`${r[o[0]]},${o[1]}`:r[o[0]]=o[1]:r[l]=o}));else for(var i in n.headers)r[i.toLowerCase()]=n.headers[i];var a=wr(e,t);return typeof a=="string"&&!r["content-type"]&&(r["content-type"]="application/json"),{...n,method:a?"POST":"GET",body:a,headers:r}},Sr=/boundary="?([^=";]+)"?/i,xr=/data: ?([^\n]+)/;async function*mt(e){if(e.body[Symbol.asyncIterator])for await(var t of e.body)yield t;else{var r=e.body.getReader(),n;try{for(;!(n=await r.read()).done;)yield n.value}finally{r.cancel()}}}async function*vt(e,t){var r=typeof TextDecoder<"u"?new TextDecoder:null,n="",i;for await(var a of e)for(n+=a.constructor.name==="Buffer"?a.toString():r.decode(a,{stream:!0});(i=n.indexOf(t))>-1;)yield n.slice(0,i),n=n.slice(i+t.length)}async function*$r(e,t,r){var n=!0,i=null,a;try{yield await Promise.resolve();var o=(a=await(e.context.fetch||fetch)(t,r)).headers.get("Content-Type")||"",l;/multipart\/mixed/i.test(o)?l=(async function*(k,f){var $=k.match(Sr),g="--"+($?$[1]:"-"),O=!0,T;for await(var A of vt(mt(f),`\r
`+g)){if(O){O=!1;var c=A.indexOf(g);if(c>-1)A=A.slice(c+g.length);else continue}try{yield T=JSON.parse(A.slice(A.indexOf(`\r
\r
`)+4))}catch(h){if(!T)throw h}if(T&&T.hasNext===!1)break}T&&T.hasNext!==!1&&(yield{hasNext:!1})})(o,a):/text\/event-stream/i.test(o)?l=(async function*(k){var f;for await(var $ of vt(mt(k),`

`)){var g=$.match(xr);if(g){var O=g[1];try{yield f=JSON.parse(O)}catch(T){if(!f)throw T}if(f&&f.hasNext===!1)break}}f&&f.hasNext!==!1&&(yield{hasNext:!1})})(a):/text\//i.test(o)?l=(async function*(k){var f=await k.text();try{var $=JSON.parse(f);yield $}catch{throw new Error(f)}})(a):l=(async function*(k){yield JSON.parse(await k.text())})(a);var u;for await(var p of l)p.pending&&!i?u=p.pending:p.pending&&(u=[...u,...p.pending]),i=i?Lt(i,p,a,u):Ue(e,p,a),n=!1,yield i,n=!0;i||(yield i=Ue(e,{},a))}catch(m){if(!n)throw m;yield Pt(e,a&&(a.status<200||a.status>=300)&&a.statusText?new Error(a.statusText):m,a)}}function Er(e,t,r){var n;return typeof AbortController<"u"&&(r.signal=(n=new AbortController).signal),It((()=>{n&&n.abort()}))(_((i=>!!i))(qt($r(e,t,r))))}function bt(e){var t=r=>e(r);return t.toPromise=()=>dr(Ct(1)(_((r=>!r.stale&&!r.hasNext))(t))),t.then=(r,n)=>t.toPromise().then(r,n),t.subscribe=r=>Ze(r)(t),t}function Je(e,t,r){return{...t,kind:e,context:t.context?{...t.context,...r}:r||t.context}}var Ar=()=>{},Or=({forwardSubscription:e,enableAllOperations:t,isSubscriptionOperation:r})=>({client:n,forward:i})=>{var a=r||(o=>o.kind==="subscription"||!!t&&(o.kind==="query"||o.kind==="mutation"));return o=>{var l=Ye((p=>{var{key:m}=p,k=_((f=>f.kind==="teardown"&&f.key===m))(o);return Xe(k)((f=>{var $=e(Mt(f),f);return Dt((g=>{var O=!1,T,A;function c(h){g.next(A=A?Lt(A,h):Ue(f,h))}return Promise.resolve().then((()=>{O||(T=$.subscribe({next:c,error(h){Array.isArray(h)?c({errors:h}):g.next(Pt(f,h)),g.complete()},complete(){O||(O=!0,A&&A.hasNext?c({hasNext:!1}):f.kind==="subscription"&&n.reexecuteOperation(Je("teardown",f,f.context)),g.complete())}}))})),()=>{O=!0,T&&T.unsubscribe()}}))})(p))}))(_((p=>p.kind!=="teardown"&&a(p)))(o)),u=i(_((p=>p.kind==="teardown"||!a(p)))(o));return qe([l,u])}},Nr=({forward:e,dispatchDebug:t})=>r=>{var n=Ye((a=>{var o=Mt(a),l=vr(a,o),u=kr(a,o),p=Xe(_((m=>m.kind==="teardown"&&m.key===a.key))(r))(Er(a,l,u));return p}))(_((a=>a.kind!=="teardown"&&(a.kind!=="subscription"||!!a.context.fetchSubscriptions)))(r)),i=e(_((a=>a.kind==="teardown"||a.kind==="subscription"&&!a.context.fetchSubscriptions))(r));return qe([n,i])},Ir=e=>({client:t,forward:r,dispatchDebug:n})=>e.reduceRight(((i,a)=>a({client:t,forward(o){return we(i(we(o)))},dispatchDebug(o){}})),r),Cr=({dispatchDebug:e})=>t=>_((r=>!1))(t),qr=function e(t){var r=0,n=new Map,i=new Map,a=new Set,o=[],l={url:t.url,fetchSubscriptions:t.fetchSubscriptions,fetchOptions:t.fetchOptions,fetch:t.fetch,preferGetMethod:t.preferGetMethod!=null?t.preferGetMethod:"within-url-limit",requestPolicy:t.requestPolicy||"cache-first"},u=ur();function p(c){(c.kind==="mutation"||c.kind==="teardown"||!a.has(c.key))&&(c.kind==="teardown"?a.delete(c.key):c.kind!=="mutation"&&a.add(c.key),u.next(c))}var m=!1;function k(c){if(c&&p(c),!m){for(m=!0;m&&(c=o.shift());)p(c);m=!1}}var f=c=>{var h=Xe(_((d=>d.kind==="teardown"&&d.key===c.key))(u.source))(_((d=>d.operation.kind===c.kind&&d.operation.key===c.key&&(!d.operation.context._instance||d.operation.context._instance===c.context._instance)))(A));return c.kind!=="query"?h=or((d=>!!d.hasNext))(h):h=dt((d=>{var C=Be(d);return d.stale||d.hasNext?C:qe([C,nr((()=>(d.stale=!0,d)))(Ct(1)(_((P=>P.key===c.key))(u.source)))])}))(h),c.kind!=="mutation"?h=It((()=>{a.delete(c.key),n.delete(c.key),i.delete(c.key),m=!1;for(var d=o.length-1;d>=0;d--)o[d].key===c.key&&o.splice(d,1);p(Je("teardown",c,c.context))}))(ar((d=>{if(d.stale)if(!d.hasNext)a.delete(c.key);else for(var C=0;C<o.length;C++){var P=o[C];if(P.key===d.operation.key){a.delete(P.key);break}}else d.hasNext||a.delete(c.key);n.set(c.key,d)}))(h)):h=ft((()=>{p(c)}))(h),we(h)},$=this instanceof e?this:Object.create(e.prototype),g=Object.assign($,{suspense:!!t.suspense,operations$:u.source,reexecuteOperation(c){if(c.kind==="teardown")k(c);else if(c.kind==="mutation")o.push(c),Promise.resolve().then(k);else if(i.has(c.key)){for(var h=!1,d=0;d<o.length;d++)o[d].key===c.key&&(o[d]=c,h=!0);h||a.has(c.key)&&c.context.requestPolicy!=="network-only"?(a.delete(c.key),Promise.resolve().then(k)):(o.push(c),Promise.resolve().then(k))}},createRequestOperation(c,h,d){return d||(d={}),Je(c,h,{_instance:c==="mutation"?r=r+1|0:void 0,...l,...d,requestPolicy:d.requestPolicy||l.requestPolicy,suspense:d.suspense||d.suspense!==!1&&g.suspense})},executeRequestOperation(c){return c.kind==="mutation"?bt(f(c)):bt(sr((()=>{var h=i.get(c.key);h||i.set(c.key,h=f(c)),h=ft((()=>{k(c)}))(h);var d=n.get(c.key);return c.kind==="query"&&d&&(d.stale||d.hasNext)?dt(Be)(qe([h,_((C=>C===n.get(c.key)))(Be(d))])):h})))},executeQuery(c,h){var d=g.createRequestOperation("query",c,h);return g.executeRequestOperation(d)},executeSubscription(c,h){var d=g.createRequestOperation("subscription",c,h);return g.executeRequestOperation(d)},executeMutation(c,h){var d=g.createRequestOperation("mutation",c,h);return g.executeRequestOperation(d)},readQuery(c,h,d){var C=null;return Ze((P=>{C=P}))(g.query(c,h,d)).unsubscribe(),C},query:(c,h,d)=>g.executeQuery(Fe(c,h),d),subscription:(c,h,d)=>g.executeSubscription(Fe(c,h),d),mutation:(c,h,d)=>g.executeMutation(Fe(c,h),d)}),O=Ar,T=Ir(t.exchanges),A=we(T({client:g,dispatchDebug:O,forward:Cr({dispatchDebug:O})})(u.source));return fr(A),g},wt=0,Ve=new Set;function Rt(){function e(t,r){var n=Ot(t).definitions,i=new Set;for(var a of r||[])for(var o of a.definitions)o.kind===ve.FRAGMENT_DEFINITION&&!i.has(o)&&(n.push(o),i.add(o));var l;(l=n[0].kind===ve.FRAGMENT_DEFINITION)&&n[0].directives&&(n[0].directives=n[0].directives.filter((p=>p.name.value!=="_unmask")));var u;return{kind:ve.DOCUMENT,definitions:n,get loc(){if(!u&&l){var p=t+(function(k){try{wt++;var f="";for(var $ of k)if(!Ve.has($)){Ve.add($);var{loc:g}=$;g&&(f+=g.source.body)}return f}finally{--wt==0&&Ve.clear()}})(r||[]);return{start:0,end:p.length,source:{body:p,name:"GraphQLTada",locationOffset:{line:1,column:1}}}}return u},set loc(p){u=p}}}return e.scalar=function(r,n){return n},e.persisted=function(r,n){return{kind:ve.DOCUMENT,definitions:n?n.definitions:[],documentId:r}},e}Rt();function V(e){return e===null?"null":Array.isArray(e)?"array":typeof e}function ie(e){return V(e)==="object"}function Dr(e){return Array.isArray(e)&&e.length>0&&e.every(t=>"message"in t)}function kt(e,t){return e.length<124?e:t}const Tr="graphql-transport-ws";var Q=(e=>(e[e.InternalServerError=4500]="InternalServerError",e[e.InternalClientError=4005]="InternalClientError",e[e.BadRequest=4400]="BadRequest",e[e.BadResponse=4004]="BadResponse",e[e.Unauthorized=4401]="Unauthorized",e[e.Forbidden=4403]="Forbidden",e[e.SubprotocolNotAcceptable=4406]="SubprotocolNotAcceptable",e[e.ConnectionInitialisationTimeout=4408]="ConnectionInitialisationTimeout",e[e.ConnectionAcknowledgementTimeout=4504]="ConnectionAcknowledgementTimeout",e[e.SubscriberAlreadyExists=4409]="SubscriberAlreadyExists",e[e.TooManyInitialisationRequests=4429]="TooManyInitialisationRequests",e))(Q||{}),W=(e=>(e.ConnectionInit="connection_init",e.ConnectionAck="connection_ack",e.Ping="ping",e.Pong="pong",e.Subscribe="subscribe",e.Next="next",e.Error="error",e.Complete="complete",e))(W||{});function Bt(e){if(!ie(e))throw new Error(`Message is expected to be an object, but got ${V(e)}`);if(!e.type)throw new Error("Message is missing the 'type' property");if(typeof e.type!="string")throw new Error(`Message is expects the 'type' property to be a string, but got ${V(e.type)}`);switch(e.type){case"connection_init":case"connection_ack":case"ping":case"pong":{if(e.payload!=null&&!ie(e.payload))throw new Error(`"${e.type}" message expects the 'payload' property to be an object or nullish or missing, but got "${e.payload}"`);break}case"subscribe":{if(typeof e.id!="string")throw new Error(`"${e.type}" message expects the 'id' property to be a string, but got ${V(e.id)}`);if(!e.id)throw new Error(`"${e.type}" message requires a non-empty 'id' property`);if(!ie(e.payload))throw new Error(`"${e.type}" message expects the 'payload' property to be an object, but got ${V(e.payload)}`);if(typeof e.payload.query!="string")throw new Error(`"${e.type}" message payload expects the 'query' property to be a string, but got ${V(e.payload.query)}`);if(e.payload.variables!=null&&!ie(e.payload.variables))throw new Error(`"${e.type}" message payload expects the 'variables' property to be a an object or nullish or missing, but got ${V(e.payload.variables)}`);if(e.payload.operationName!=null&&V(e.payload.operationName)!=="string")throw new Error(`"${e.type}" message payload expects the 'operationName' property to be a string or nullish or missing, but got ${V(e.payload.operationName)}`);if(e.payload.extensions!=null&&!ie(e.payload.extensions))throw new Error(`"${e.type}" message payload expects the 'extensions' property to be a an object or nullish or missing, but got ${V(e.payload.extensions)}`);break}case"next":{if(typeof e.id!="string")throw new Error(`"${e.type}" message expects the 'id' property to be a string, but got ${V(e.id)}`);if(!e.id)throw new Error(`"${e.type}" message requires a non-empty 'id' property`);if(!ie(e.payload))throw new Error(`"${e.type}" message expects the 'payload' property to be an object, but got ${V(e.payload)}`);break}case"error":{if(typeof e.id!="string")throw new Error(`"${e.type}" message expects the 'id' property to be a string, but got ${V(e.id)}`);if(!e.id)throw new Error(`"${e.type}" message requires a non-empty 'id' property`);if(!Dr(e.payload))throw new Error(`"${e.type}" message expects the 'payload' property to be an array of GraphQL errors, but got ${JSON.stringify(e.payload)}`);break}case"complete":{if(typeof e.id!="string")throw new Error(`"${e.type}" message expects the 'id' property to be a string, but got ${V(e.id)}`);if(!e.id)throw new Error(`"${e.type}" message requires a non-empty 'id' property`);break}default:throw new Error(`Invalid message 'type' property "${e.type}"`)}return e}function Lr(e,t){return Bt(typeof e=="string"?JSON.parse(e,t):e)}function me(e,t){return Bt(e),JSON.stringify(e,t)}function Pr(e){const{url:t,connectionParams:r,lazy:n=!0,onNonLazyError:i=console.error,lazyCloseTimeout:a=0,keepAlive:o=0,disablePong:l,connectionAckWaitTimeout:u=0,retryAttempts:p=5,retryWait:m=async function(E){const v=Math.pow(2,E);await new Promise(S=>setTimeout(S,v*1e3+Math.floor(Math.random()*2700+300)))},shouldRetry:k=je,on:f,webSocketImpl:$,generateID:g=function(){return"xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g,E=>{const v=Math.random()*16|0;return(E=="x"?v:v&3|8).toString(16)})},jsonMessageReplacer:O,jsonMessageReviver:T}=e;let A;if($){if(!Rr($))throw new Error("Invalid WebSocket implementation provided");A=$}else typeof WebSocket<"u"?A=WebSocket:typeof global<"u"?A=global.WebSocket||global.MozWebSocket:typeof window<"u"&&(A=window.WebSocket||window.MozWebSocket);if(!A)throw new Error("WebSocket implementation missing; on Node you can `import WebSocket from 'ws';` and pass `webSocketImpl: WebSocket` to `createClient`");const c=A,h=(()=>{const b=(()=>{const v={};return{on(S,q){return v[S]=q,()=>{delete v[S]}},emit(S){"id"in S&&v[S.id]?.(S)}}})(),E={connecting:f?.connecting?[f.connecting]:[],opened:f?.opened?[f.opened]:[],connected:f?.connected?[f.connected]:[],ping:f?.ping?[f.ping]:[],pong:f?.pong?[f.pong]:[],message:f?.message?[b.emit,f.message]:[b.emit],closed:f?.closed?[f.closed]:[],error:f?.error?[f.error]:[]};return{onMessage:b.on,on(v,S){const q=E[v];return q.push(S),()=>{const D=q.indexOf(S);D>-1&&q.splice(D,1)}},emit(v,...S){for(const q of[...E[v]])q(...S)}}})();function d(b){const E=[h.on("error",v=>{E.forEach(S=>S()),b(v)}),h.on("closed",v=>{E.forEach(S=>S()),b(v)})];return()=>E.forEach(v=>v())}let C,P=0,Se,ge=!1,xe=0,it=!1;async function at(){clearTimeout(Se);const[b,E]=await(C??(C=new Promise((q,D)=>(async()=>{if(ge){if(await m(xe),!P)return C=void 0,D({code:1e3,reason:"All Subscriptions Gone"});xe++}h.emit("connecting",ge);const x=new c(typeof t=="function"?await t():t,Tr);let Y,se;function $e(){isFinite(o)&&o>0&&(clearTimeout(se),se=setTimeout(()=>{x.readyState===c.OPEN&&(x.send(me({type:W.Ping})),h.emit("ping",!1,void 0))},o))}d(R=>{C=void 0,clearTimeout(Y),clearTimeout(se),D(R),R instanceof St&&(x.close(4499,"Terminated"),x.onerror=null,x.onclose=null)}),x.onerror=R=>h.emit("error",R),x.onclose=R=>h.emit("closed",R),x.onopen=async()=>{try{h.emit("opened",x);const R=typeof r=="function"?await r():r;if(x.readyState!==c.OPEN)return;x.send(me(R?{type:W.ConnectionInit,payload:R}:{type:W.ConnectionInit},O)),isFinite(u)&&u>0&&(Y=setTimeout(()=>{x.close(Q.ConnectionAcknowledgementTimeout,"Connection acknowledgement timeout")},u)),$e()}catch(R){h.emit("error",R),x.close(Q.InternalClientError,kt(R instanceof Error?R.message:String(R),"Internal client error"))}};let le=!1;x.onmessage=({data:R})=>{try{const M=Lr(R,T);if(h.emit("message",M),M.type==="ping"||M.type==="pong"){h.emit(M.type,!0,M.payload),M.type==="pong"?$e():l||(x.send(me(M.payload?{type:W.Pong,payload:M.payload}:{type:W.Pong},O)),h.emit("pong",!1,M.payload));return}if(le)return;if(M.type!==W.ConnectionAck)throw new Error(`First message cannot be of type ${M.type}`);clearTimeout(Y),le=!0,h.emit("connected",x,M.payload,ge),ge=!1,xe=0;const lt=new Promise((hn,Ut)=>d(Ut));lt.catch(()=>{}),q([x,lt])}catch(M){x.onmessage=null,h.emit("error",M),x.close(Q.BadResponse,kt(M instanceof Error?M.message:String(M),"Bad response"))}}})())));b.readyState===c.CLOSING&&await E;let v=()=>{};const S=new Promise(q=>v=q);return[b,v,new Promise((q,D)=>{const x=d(D);b.readyState!==c.OPEN&&E.catch(D),S.then(()=>{if(x(),!P){const Y=()=>b.close(1e3,"Normal Closure");isFinite(a)&&a>0?(clearTimeout(Se),Se=setTimeout(()=>{!P&&b.readyState===c.OPEN&&Y()},a)):Y()}q()})})]}function ot(b){if(je(b)&&(Mr(b.code)||[Q.InternalServerError,Q.InternalClientError,Q.BadRequest,Q.BadResponse,Q.Unauthorized,Q.SubprotocolNotAcceptable,Q.SubscriberAlreadyExists,Q.TooManyInitialisationRequests].includes(b.code)))throw b;if(it)return!1;if(je(b)&&b.code===1e3)return P>0;if(!p||xe>=p||!k(b))throw b;return ge=!0}n||(async()=>{for(P++;;)try{const[,,b]=await at();await b}catch(b){try{if(!ot(b))return}catch(E){return i?.(E)}}})();function st(b,E){const v=g(b);let S=!1,q=!1,D=()=>{P--,S=!0};return(async()=>{for(P++;;)try{const[x,Y,se]=await at();if(S)return se.catch(()=>{}),Y();const $e=h.onMessage(v,le=>{if(!S)switch(le.type){case W.Next:{E.next(le.payload);return}case W.Error:{q=!0,S=!0,E.error(le.payload),D();return}case W.Complete:{S=!0,D();return}}});x.send(me({id:v,type:W.Subscribe,payload:b},O)),D=()=>{!S&&x.readyState===c.OPEN&&x.send(me({id:v,type:W.Complete},O)),P--,S=!0,Y()},await se.finally($e);return}catch(x){if(!ot(x))return}})().then(()=>{q||E.complete()}).catch(x=>{E.error(x)}),()=>{S||D()}}return{on:h.on,subscribe:st,iterate(b){const E=[],v={done:!1,error:null,resolve:()=>{}},S=st(b,{next(D){E.push(D),v.resolve()},error(D){v.done=!0,v.error=D,v.resolve()},complete(){v.done=!0,v.resolve()}}),q=(async function*(){for(;;){for(E.length||await new Promise(x=>v.resolve=x);E.length;)yield E.shift();if(v.error)throw v.error;if(v.done)return}})();return q.throw=async D=>(v.done||(v.done=!0,v.error=D,v.resolve()),S(),{done:!0,value:void 0}),q.return=async()=>(S(),{done:!0,value:void 0}),q},async dispose(){if(it=!0,clearTimeout(Se),C){const[b]=await C;b.close(1e3,"Normal Closure")}},terminate(){C&&h.emit("closed",new St)}}}class St extends Error{name="TerminatedCloseEvent";message="4499: Terminated";code=4499;reason="Terminated";wasClean=!1}function je(e){return ie(e)&&"code"in e&&"reason"in e}function Mr(e){return[1e3,1001,1006,1005,1012,1013,1014].includes(e)?!1:e>=1e3&&e<=1999}function Rr(e){return typeof e=="function"&&"constructor"in e&&"CLOSED"in e&&"CLOSING"in e&&"CONNECTING"in e&&"OPEN"in e}const L=Rt(),H="tidewrack",Ft=new URL("/graphql",location.href).href,xt=new URLSearchParams(location.hash.slice(1)).get("token");xt&&(sessionStorage.setItem("token",xt),history.replaceState(null,"",location.pathname));const de=sessionStorage.getItem("token"),Vt=de?{Authorization:`Bearer ${de}`}:{},Br=Pr({url:Ft.replace(/^http/,"ws"),connectionParams:Vt,retryAttempts:1/0,shouldRetry:()=>!0}),pe=new qr({url:Ft,fetchOptions:{headers:Vt},preferGetMethod:!1,exchanges:[Nr,Or({forwardSubscription:({query:e="",variables:t})=>({subscribe:r=>({unsubscribe:Br.subscribe({query:e,variables:t},r)})})})]});function jt({data:e,error:t}){const[r]=t?.graphQLErrors??[];if(r?.extensions.code==="UNAUTHENTICATED"&&document.getElementById("sign-in")?.removeAttribute("hidden"),t||!e)throw new Error(r?.message??"The server did not answer.");return e}async function ye(e,t){return jt(await pe.query(e,t))}async function re(e,t){const r=jt(await pe.mutation(e,t)),[n]=Object.values(r).flatMap(i=>i.userErrors);if(n)throw new Error(n.message);return r}const ne=()=>crypto.getRandomValues(new Uint32Array(4)).join("-");function I(e,t,...r){const n=Object.assign(document.createElement(e),t);return n.append(...r),n}const Ne=document.getElementById("language"),ee=()=>Ne.value||null,U=e=>I("bdi",{},String(e)),K=(...e)=>I("li",{},...e.map(t=>t instanceof Node?t:U(t))),oe=(e,t)=>I("div",{},I("h3",{},U(e)),I("ul",{ariaLabel:e},...t));function _t(e){document.getElementById("message")?.replaceChildren(...e?[U(e)]:[])}const rt=e=>_t(e instanceof Error?e.message:String(e));function he(e,t,r){return I("button",{id:e,onclick:()=>r().then(_t,rt)},t)}function Re(e,t){let r=Promise.resolve(),n=!1;async function i(){n=!1;const a=await t(),o=document.activeElement?.id;document.getElementById(e)?.replaceChildren(...a),o&&document.getElementById(o)?.focus({preventScroll:!0})}return()=>(n||(r=r.then(i).catch(rt)),n=!0,r)}const Z={run:"",sheet:""},Fr=L(`
  query Market($run: ID!, $locale: Locale) {
    run(id: $run) {
      view(locale: $locale) {
        market {
          places {
            key
            label
          }
        }
      }
      marketDay {
        number
        place(locale: $locale) {
          label
        }
        sellers(locale: $locale) {
          key
          label
          wares {
            nodes {
              entry {
                reference
                label
              }
              price {
                text
              }
              stock
            }
          }
        }
      }
    }
  }
`),Vr=L(`
  mutation MarketVisit($input: MarketVisitInput!) {
    marketVisit(input: $input) {
      userErrors {
        message
      }
    }
  }
`),jr=L(`
  mutation MarketBuy($input: MarketBuyInput!) {
    marketBuy(input: $input) {
      total {
        text
      }
      userErrors {
        message
      }
    }
  }
`),_r=L(`
  mutation MarketSell($input: MarketSellInput!) {
    marketSell(input: $input) {
      total {
        text
      }
      userErrors {
        message
      }
    }
  }
`);async function Gr(e){return await re(Vr,{input:{run:Z.run,place:e,locale:ee(),idempotencyKey:ne()}}),""}async function Qr(e,t){const{marketBuy:r}=await re(jr,{input:{sheet:Z.sheet,seller:e,item:t,locale:ee(),idempotencyKey:ne()}});return`Paid: ${r.total?.text}`}async function Wr(e){const{marketSell:t}=await re(_r,{input:{sheet:Z.sheet,item:e,locale:ee(),idempotencyKey:ne()}});return`Received: ${t.total?.text}`}const ze=Re("market",async()=>{const e=Z.run?(await ye(Fr,{run:Z.run,locale:ee()})).run:null;if(!e?.view?.market)return[I("h2",{},"Market"),"Start a run to go to market."];const t=e.marketDay,r=e.view.market.places.map(({key:i,label:a})=>he(`visit ${i}`,`Visit: ${a}`,()=>Gr(i))),n=(t?.sellers??[]).map(({key:i,label:a,wares:o})=>oe(a??"Wares",o.nodes.map(({entry:l,price:u,stock:p})=>K(l.label,p===null?"":`${p} left`,u?.text??"",he(`buy ${i} ${l.reference}`,"Buy",()=>Qr(i,l.reference))))));return[I("h2",{},"Market",t?`, day ${t.number}: `:"",U(t?.place?.label??"")),I("p",{className:"buttons"},...r),...n]}),Ur=L(`
  query Sheet($id: ID!, $locale: Locale) {
    sheet(id: $id) {
      name
      view(locale: $locale) {
        appliedLayers {
          label
        }
        lootTables {
          key
          label
        }
        sheet {
          abilities {
            key
            label
          }
          skills {
            key
            label
          }
          pools {
            key
            label
          }
        }
      }
      evaluation {
        abilities {
          key
          score
        }
        skills {
          key
          modifier
        }
        pools {
          key
          value
          max
        }
      }
      bag {
        coins(locale: $locale) {
          quantity
          label
        }
        items(locale: $locale) {
          nodes {
            reference
            quantity
            label
          }
        }
      }
    }
  }
`),Jr=L(`
  mutation BagLoot($input: BagLootInput!) {
    bagLoot(input: $input) {
      changes {
        quantity
        label
      }
      userErrors {
        message
      }
    }
  }
`);async function zr(e){const{changes:t}=(await re(Jr,{input:{sheet:Z.sheet,table:e,locale:ee(),idempotencyKey:ne()}})).bagLoot;return`Found: ${t.map(({quantity:r,label:n})=>`${r} ${n}`).join(", ")||"nothing"}`}const _e=(e,t)=>e.find(r=>r.key===t)?.label??t,Ke=Re("sheet",async()=>{const e=Z.sheet?(await ye(Ur,{id:Z.sheet,locale:ee()})).sheet:null;if(!e?.view||!e.evaluation||!e.bag)return[I("h2",{},"Sheet"),"Start a run to get a character."];const{view:t,evaluation:r,bag:n}=e;return[I("h2",{},"Sheet: ",U(e.name??"")),I("p",{},"Layers of this run: ",U(t.appliedLayers.map(({label:i})=>i).join(", ")||"none")),oe("Scores",[...r.abilities.map(({key:i,score:a})=>K(_e(t.sheet.abilities,i),a)),...r.skills.map(({key:i,modifier:a})=>K(_e(t.sheet.skills,i),a)),...r.pools.map(({key:i,value:a,max:o})=>K(_e(t.sheet.pools,i),`${a} / ${o}`))]),oe("Bag",[...n.coins.map(({label:i,quantity:a})=>K(i,a)),...n.items.nodes.map(({reference:i,label:a,quantity:o})=>K(a,o,he(`sell ${i}`,"Sell",()=>Wr(i))))]),I("p",{className:"buttons"},...t.lootTables.map(({key:i,label:a})=>he(`loot ${i}`,`Search: ${a}`,()=>zr(i))))]}),Kr=L(`
  query LastSheet($setting: String!) {
    setting(key: $setting) {
      player {
        sheets(inRun: true, first: 1) {
          nodes {
            id
            run {
              id
            }
          }
        }
      }
    }
  }
`),Hr=L(`
  mutation RunStart($input: RunStartInput!) {
    runStart(input: $input) {
      run {
        id
      }
      userErrors {
        message
      }
    }
  }
`),Yr=L(`
  mutation SheetCreate($input: SheetCreateInput!) {
    sheetCreate(input: $input) {
      sheet {
        id
      }
      userErrors {
        message
      }
    }
  }
`),Xr=L(`
  mutation BagChange($input: BagChangesInput!) {
    bagChange(input: $input) {
      userErrors {
        message
      }
    }
  }
`),Zr=L(`
  subscription BagChanged($sheet: ID!) {
    bagChanged(sheet: $sheet) {
      id
    }
  }
`),en=L(`
  subscription MarketDayChanged($run: ID!) {
    marketDayChanged(run: $run) {
      id
    }
  }
`);let $t=[];async function Gt(e,t){Object.assign(Z,{run:e,sheet:t}),$t.forEach(r=>r.unsubscribe()),$t=[pe.subscription(Zr,{sheet:t}).subscribe(Ke),pe.subscription(en,{run:e}).subscribe(ze)],await Promise.all([Ke(),ze()])}async function tn(){const e=(await ye(Kr,{setting:H})).setting?.player?.sheets.nodes[0];e?.run&&await Gt(e.run.id,e.id)}async function rn(e,t){const{run:r}=(await re(Hr,{input:{setting:H,ruleset:"tidewrack",layers:e,idempotencyKey:ne()}})).runStart;if(!r)return"";const n={v:t,build:{abilities:{lungs:3,hands:2},skills:{swim:"seasoned"}}},{sheet:i}=(await re(Yr,{input:{setting:H,run:r.id,name:"Maren",document:n,idempotencyKey:ne()}})).sheetCreate;return i?(await re(Xr,{input:{sheet:i.id,changes:[{coin:"herring",quantity:40}],idempotencyKey:ne()}}),await Gt(r.id,i.id),"A new run has begun."):""}const nn=L(`
  query Ruleset($setting: String!, $layers: [String!]!, $locale: Locale) {
    setting(key: $setting) {
      revision {
        ruleset(key: "tidewrack") {
          checkLayers(layers: $layers, locale: $locale) {
            toggles {
              layer {
                key
                label
                summary
              }
              isDisabled
            }
          }
          view(layers: $layers, locale: $locale) {
            name
            difficultyLadder {
              label
              dc
            }
            currencies {
              key
              label
              units {
                label
              }
            }
            sheet {
              version
            }
          }
        }
      }
    }
  }
`),be=new Set;function an(e){be.delete(e)||be.add(e),Qt()}const Qt=Re("ruleset",async()=>{const e=[...be],t=(await ye(nn,{setting:H,layers:e,locale:ee()})).setting?.revision?.ruleset;if(!t)return[];const{view:r,checkLayers:n}=t,i=n.toggles.map(({layer:o,isDisabled:l})=>{const u=I("input",{id:`layer ${o.key}`,type:"checkbox",checked:be.has(o.key),disabled:l,onchange:()=>an(o.key)});return K(I("label",{},u," ",U(o.label),I("small",{},U(o.summary??""))))}),a=he("start","Start a run with these layers",()=>rn([...be],r.sheet.version));return[I("h2",{},"Ruleset: ",U(r.name)),oe("Layers",i),oe("Difficulties",r.difficultyLadder.map(({label:o,dc:l})=>K(o,l??""))),oe("Coins",r.currencies.map(({label:o,units:l})=>K(o,l.map(u=>u.label).join(", ")))),I("p",{},de?a:"")]}),nt="chandlery",on=L(`
  query Shop($setting: String!, $shop: String!, $locale: Locale) {
    setting(key: $setting) {
      shop(key: $shop, locale: $locale) {
        title {
          plain
        }
        currency {
          symbol
        }
        wallet {
          balance
        }
        items {
          nodes {
            key
            name {
              plain
            }
            held
            state {
              stock
            }
            quote {
              total
            }
          }
        }
      }
    }
  }
`),sn=L(`
  mutation ShopBuy($input: ShopBuyInput!) {
    shopBuy(input: $input) {
      message {
        plain
      }
      userErrors {
        message
      }
    }
  }
`),ln=L(`
  subscription StockChanged($setting: String!, $shop: String!) {
    stockChanged(setting: $setting, shop: $shop) {
      id
    }
  }
`),cn=L(`
  subscription WalletChanged($setting: String!) {
    walletChanged(setting: $setting) {
      id
    }
  }
`);async function un(e,t){const r={setting:H,shop:nt,item:e,maxTotal:t,locale:ee(),idempotencyKey:ne()},{shopBuy:n}=await re(sn,{input:r}).finally(Me);return n.message?.plain??""}const Me=Re("shop",async()=>{const e=(await ye(on,{setting:H,shop:nt,locale:ee()})).setting?.shop;if(!e)return[];const t=n=>`${n} ${e.currency.symbol}`,r=e.items.nodes.flatMap(({key:n,name:i,held:a,state:{stock:o},quote:{total:l}})=>{if(l===null)return[];const u=I("span",{},U(i.plain),I("small",{},a?`You have ${a}`:""));return K(u,o===null?"":`${o} left`,t(l),he(`shop ${n}`,"Buy",()=>un(n,l)))});return[I("h2",{},"Shop: ",U(e.title.plain)),I("p",{},"Wallet: ",U(t(e.wallet?.balance??"0.00"))),oe("For sale",r)]});function fn(){pe.subscription(ln,{setting:H,shop:nt}).subscribe(Me),pe.subscription(cn,{setting:H}).subscribe(Me)}const dn=L(`
  query Languages($setting: String!) {
    setting(key: $setting) {
      revision {
        sourceLocale
        locales
        language {
          locale
        }
      }
    }
  }
`);function Et(){Qt(),de&&Promise.all([Ke(),ze(),Me()])}async function pn(){const e=(await ye(dn,{setting:H})).setting?.revision;if(!e)throw new Error(`This page needs the setting ${H}, and a token for it.`);for(const t of new Set([e.sourceLocale,...e.locales]))Ne.add(new Option(new Intl.DisplayNames(t,{type:"language"}).of(t),t));Ne.value=e.language.locale,Ne.onchange=Et,Et(),de&&(fn(),await tn())}const Wt=document.getElementById("sign-in");Wt.hidden=de!==null;Wt.onsubmit=e=>{e.preventDefault(),sessionStorage.setItem("token",document.getElementById("token").value.trim()),location.reload()};onhashchange=()=>location.reload();pn().catch(rt);
