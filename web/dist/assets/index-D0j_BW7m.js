import{ap as r}from"./index-DNFjINh7.js";var o=r();export{o as r};
