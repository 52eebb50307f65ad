uniform vec3 colour;

void main() {
    vec2 at = offset_deg();
    pixel = vec4(encoded(colour), coverage(to_box(at, box_deg.zw), at));
}
