uniform sampler2D picture;

void main() {
    vec2 at = offset_deg() / box_deg.zw;
    vec4 texel = texture(picture, vec2(0.5, 0.5) + vec2(0.5, -0.5) * at);
    if (texel.a == 0.0) discard;
    // The texture is premultiplied, so that shrinking it leaves no dark fringe, and drawn for a gamma of 2.2.
    pixel = vec4(encoded(pow(texel.rgb / texel.a, vec3(2.2))), texel.a);
}
