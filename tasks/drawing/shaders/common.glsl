#version 330 core
// Comes before every fragment shader. They work in degrees and in linear light.

uniform vec4 box_deg;
uniform vec2 half_screen_px;
uniform float distance_px;
uniform float gamma;
out vec4 pixel;

// This pixel's place from the item's centre.
vec2 offset_deg() {
    return degrees(atan((gl_FragCoord.xy - half_screen_px) / distance_px)) - box_deg.xy;
}

// The signed distance to a rectangle's edge.
float to_box(vec2 at, vec2 half_size) {
    vec2 beyond = abs(at) - half_size;
    return max(beyond.x, beyond.y);
}

// The share of this pixel that a shape covers, from its signed distance in the units of `at`.
float coverage(float to_edge, vec2 at) {
    return clamp(0.5 - to_edge / (0.5 * (dFdx(at.x) + abs(dFdy(at.y)))), 0.0, 1.0);
}

vec3 encoded(vec3 light) {
    return pow(clamp(light, 0.0, 1.0), vec3(1.0 / gamma));
}

// A grey between two of the 256 levels becomes a fine mixture of both. A grey on a level stays plain.
vec4 dithered(float light) {
    float noise = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(round(255.0 * encoded(vec3(light)) + 0.998 * noise) / 255.0, 1.0);
}
