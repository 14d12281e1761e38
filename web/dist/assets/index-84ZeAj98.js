import{au as r}from"./index-C0CFVIDY.js";var o=r();export{o as r};
