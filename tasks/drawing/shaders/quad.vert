#version 330 core
// One rectangle around an item, so that a software renderer shades few pixels.

uniform vec4 box_deg;  // the centre, then half the width and height
uniform vec2 half_screen_px;
uniform float distance_px;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec2 at_px = distance_px * tan(radians(box_deg.xy + corner * box_deg.zw));
    // A pixel more on each side leaves room for a smooth edge.
    gl_Position = vec4((at_px + corner) / half_screen_px, 0.0, 1.0);
}
