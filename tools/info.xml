<tool id="splicecombo_info" name="SpliceCombo info" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>describe a model</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_2409"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_MODEL@
@SPLICECOMBO@ info @MODEL@
$as_json
--output description
#if $keep_model and $model.source == 'history'
    && cp from_history copy.npz
#elif $keep_model
    && cp '@PACKAGE@/models/${model.species}.npz' copy.npz
#end if
    ]]></command>
    <inputs>
        <expand macro="named_model"/>
        <param name="as_json" argument="--json" type="boolean" truevalue="--json" falsevalue="" checked="false" label="Describe it as JSON"/>
        <param name="keep_model" type="boolean" checked="false" label="Also copy the model to my history" help="To give a built-in model to a workflow, or to download it."/>
    </inputs>
    <outputs>
        <data name="description" format="txt" from_work_dir="description" label="${tool.name}: #if $as_json#JSON #end if#description of @MODEL_NAME@">
            <change_format>
                <when input="as_json" value="--json" format="json"/>
            </change_format>
        </data>
        <data name="model_copy" format="npz" from_work_dir="copy.npz" label="${tool.name}: $getVar('model.species', 'copied') model">
            <filter>keep_model</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="arabidopsis_model"/>
            <param name="keep_model" value="true"/>
            <output name="description" ftype="txt">
                <assert_contents>
                    <has_text text="with context"/>
                    <has_text text="precision"/>
                </assert_contents>
            </output>
            <output name="model_copy" ftype="npz">
                <assert_contents>
                    <has_archive_member path="metadata.npy"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="svm.npz" ftype="npz"/>
            </conditional>
            <param name="as_json" value="true"/>
            <output name="description" ftype="json">
                <metadata name="name" value="SpliceCombo info: JSON description of the model “svm.npz”"/>
                <assert_contents>
                    <has_json_property_with_text property="method" text="wam"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tells how a model was made, which sequences it learnt from, and what precision and recall to
expect at its cut-off.

**Output**

A description in words, or the model's whole card as JSON. It ends with a table like this one,
measured on sites that were held out from fitting::

    type       cut-off  precision  recall
    donor          0.5      0.970   0.900
    acceptor       0.5      0.970   0.890
    ]]></help>
    <expand macro="citations"/>
</tool>
