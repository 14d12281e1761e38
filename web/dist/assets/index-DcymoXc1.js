import{au as r}from"./index-5Pq4EYiC.js";var o=r();export{o as r};
