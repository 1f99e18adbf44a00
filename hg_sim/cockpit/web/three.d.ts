/** NiceGUI's scene element carries three.js, and pilot.html maps this name to it. */
declare module "nicegui-scene" {
  export * as THREE from "three";
}
